-- Says whether one permit would be granted, and charges nothing.
--
-- KEYS   the subject's
-- ARGV   the limits; then for each entry: anything
-- Reply  as that of limit/acquire, but 2 and the turns whenever the usage is counted in the other place
-- @runs-while-migrating
-- @include include/envelope
-- @include include/values
-- @include limit/include/arguments
-- @include limit/include/block
-- @include limit/include/limits
-- @include limit/include/turns
local now = server_time()
local status = check_call(now)
if status ~= OK then
  return {status, now}
end

local turns = read_turns_if_elsewhere(KEYS, ARGV)
if turns then
  return {OK, now, COUNTED_ELSEWHERE, unpack(turns)}
end

local limits, first_entry = read_limits(KEYS, ARGV, now)
local reply = {OK, now, NOTHING_CHARGED}
for _, limit in ipairs(limits) do
  append(reply, limit.free, time_until_unused(limit, 0))
end
local blocked_for = block_left(redis.call('GET', KEYS[block_index(ARGV)]), now)
local verdict = with_block(verdict_on(limits, 1), blocked_for)
for _ = first_entry, #ARGV do
  append(reply, verdict)
end
return reply
