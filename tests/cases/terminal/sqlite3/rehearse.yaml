use: [sqlite3]
