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

-- Adds up to five values.
local function answer(a, b, c, d, e)
  local size = reply_size
  reply[size + 1] = a
  if b then
    reply[size + 2], reply[size + 3], reply[size + 4], reply[size + 5] = b, c, d, e
  end
  reply_size = size + (e and 5 or d and 4 or c and 3 or b and 2 or 1)
end
