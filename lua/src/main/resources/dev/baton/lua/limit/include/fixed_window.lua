-- The usage's time is when the window ends.
local next_ends = now + period
if algorithm ~= 'f' then
  args_taken = args_taken + 2
  local boundary, following = ARGV[args_taken - 1] + 0, ARGV[args_taken] + 0
  next_ends = boundary > now and boundary or math.max(following, now + 1)
end

local ends
used, ends = read_usage(key)
if ends <= now then
  used, ends = 0, next_ends
end

function wait()
  return ends - now
end

function charge(permits)
  write_usage(key, used + permits, ends, 0, ends)
end
