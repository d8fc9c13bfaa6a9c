adapters:
  guile:
    command: [guile, -q]
    # After an error, the prompt gains a level, as in "scheme@(guile-user) [1]>".
    prompt: 'scheme@\(guile-user\)( \[\d+\])?>'
