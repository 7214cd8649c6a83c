-- Does what `lock/renew` does, for each part of a combined batch.
--
-- KEYS   for each part: the holders; then the proof
-- ARGV   for each part: id, term, minimum hold
-- Reply  for each part: the end of that term; or 0 if the lease is gone, or -1 if it was revoked
-- @runs-while-migrating
-- @include include/envelope
-- @include include/parts
-- @include lock/include/renewing
local now = server_time()
local status = check_parts(now, KEYS[#KEYS])
if status ~= OK then
  return {status, now}
end

local reply, left, at = {OK, now}, time_left(now), FIRST_SHARED_ARGUMENT
for key = 1, #KEYS - 1 do
  local first, last = part_arguments(ARGV, at)
  if part_is_late(ARGV[at], left) then
    add_part_not_run(reply)
  else
    add_part_of_one_value(reply, pcall(renew_lease, KEYS[key], ARGV[first], ARGV[first + 1] + 0, ARGV[last], now))
  end
  at = last + 1
end
return reply
