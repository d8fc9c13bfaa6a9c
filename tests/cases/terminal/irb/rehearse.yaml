use: [irb]
