adapters:
  lua: { command: [lua], prompt: ">", continuation: ">>", languages: [lua] }
