adapters:
  ruby:
    prompt: 'irb\(main\):\d+(:0)?>|>>'
    continuation: 'irb\(main\):\d+(:[1-9]\d*>|(:\d+)?\*)|\?>'
    send: "run {command:hex}"
    sentinel: "say {marker} {status}"
    status: STATUS
    command:
      - ruby
      - -e
      - |
          def page_scope = binding

          # Requests come by a copy of stdin, so that the page's `gets` finds nothing.
          requests = $stdin.dup
          $stdin.reopen(File::NULL)
          $stdout.sync = true
          scope = page_scope
          status = 0
          while (request = requests.gets)
            verb, text = request.chomp.split(" ", 2)
            next STDOUT.puts(text.sub("STATUS", status.to_s)) if verb == "say"

            begin
              puts "=> #{scope.eval([text].pack("H*").force_encoding("UTF-8")).inspect}"
              status = 0
            rescue StandardError, ScriptError, Interrupt => error
              puts "#{error.message} (#{error.class})"
              status = 1
            end
          end
