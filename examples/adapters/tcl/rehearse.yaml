adapters:
  # tclsh shows no prompt for a command's later lines.
  tcl: { command: [tclsh], prompt: "%", languages: [tcl] }
