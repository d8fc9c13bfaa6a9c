adapters:
  redis:
    # The page starts a server on this socket, so it cannot reach a real one.
    command: [redis-cli, -s, redis.sock]
    # The page may show the usual prompt, such as "127.0.0.1:6379[2]>".
    prompt: '(redis redis\.sock|127\.0\.0\.1:6379)\S*>'
# redis-cli adds the time to a slow reply.
replace: [{ pattern: '^\([\d.]+s\)$', with: "" }]
