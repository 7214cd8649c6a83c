-- Gives permits back to each of a subject's limits.
--
-- KEYS   one for each limit, the receipt
-- ARGV   the limits, the permits
-- Reply  nothing more
-- @include include/once
-- @include limit/include/limits
local permits = ARGV[args_taken + 1] + 0
record(reply)
for _, limit in ipairs(limits) do
  if limit.used > 0 then
    limit.charge(-math.min(permits, limit.used))
  end
end
return reply
