-- Walks through a batch: its arguments after the envelope's, and its reply.
-- @include include/envelope
local args_taken, reply_size = 3, 2

local function more()
  return ARGV[args_taken + 1]
end

local function take()
  args_taken = args_taken + 1
  return ARGV[args_taken]
end

local function answer(value, ...)
  reply_size = reply_size + 1
  reply[reply_size] = value
  if ... then
    answer(...)
  end
end
