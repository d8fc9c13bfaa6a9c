# Feeds rehearse's commands to irb's own loop. ../repl/protocol.ts lists the requests.

module Rehearse
  # irb asks this for a line whenever it has dealt with the last.
  class Input < IRB::InputMethod
    attr_accessor :status, :context, :unfinished
    attr_reader :quiet

    def initialize
      @requests = IO.new(3)
      @requests.close_on_exec = true
      @replies = STDOUT.dup
      @replies.sync = true
      @status = 0
      @unfinished = false
    end

    def gets
      drop_unfinished_command if @unfinished
      # Between commands, irb would take a late interrupt for a cancelled line.
      handler = trap("INT") {}
      while (request = @requests.gets)
        verb, text = request.chomp.split(" ", 2)
        return command(text, verb == "quiet") if %w[run quiet].include?(verb)

        __send__(verb, *text)
      end
    ensure
      trap("INT", handler) if handler
    end

    def encoding
      Encoding::UTF_8
    end

    def eof?
      false
    end

    def winsize
      [24, 80]
    end

    private

    def command(hex, quiet)
      @quiet = quiet
      @status = 0
      @unfinished = true
      [hex].pack("H*").force_encoding(encoding) << "\n"
    end

    def drop_unfinished_command
      @unfinished = false
      @status = "open"
      raise IRB.const_get(:RubyLex)::TerminateLineInput
    end

    def show
      @replies.puts(@context.last_value.inspect)
    rescue StandardError => e
      @status = 1
      @replies.puts(e.full_message(highlight: false))
    end

    def errors(path = nil)
      (path ? STDERR.reopen(path, "a") : STDERR.reopen(@replies)).sync = true
    end

    def say(text)
      @replies.puts(text.sub("%s", @status.to_s))
    end
  end

  INPUT = Input.new

  module Session
    def initialize(*)
      super(nil, INPUT)
      INPUT.context = context
    end

    def output_value(*)
      super unless INPUT.quiet
    end

    def handle_exception(error)
      INPUT.status = 1
      # The hook below is no part of what the page did.
      error.backtrace&.reject! { |frame| frame.start_with?(__FILE__) }
      super
    end
  end

  module Evaluation
    def evaluate(*arguments, **options)
      INPUT.unfinished = false
      super
    end
  end

  IRB::Irb.prepend(Session)
  IRB::Context.prepend(Evaluation)
  # Off a terminal, irb would repeat its input, and print values with no arrow.
  IRB.conf.update(PROMPT_MODE: :DEFAULT, VERBOSE: false, SAVE_HISTORY: false, USE_PAGER: false)
  # As on a terminal, where this keeps a string of several lines in one piece. A pipe gets no colour.
  IRB.conf[:USE_COLORIZE] = true
  Reline.define_singleton_method(:get_screen_size) { INPUT.winsize } if defined?(Reline)
  # Only the page may cut a value short.
  IRB.conf[:ECHO_ON_ASSIGNMENT] = true if IRB.conf[:ECHO_ON_ASSIGNMENT].nil?
end
