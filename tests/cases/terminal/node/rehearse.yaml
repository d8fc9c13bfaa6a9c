use: [node]
