-- Says what one place has of a subject, for operators. Unlike limit/peek it answers in any turn, and shows debts.
--
-- KEYS   the subject's, with a turn for every limit; its reservations
-- ARGV   the limits
-- Reply  for how much longer it is blocked; its unsettled reservations; then for each limit: 1 if usage is stored or 0,
--        the turn, the permits used, the wait for one more, and the time until none is used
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

local limits = read_limits(KEYS, ARGV, now)
local blocked_for = block_left(redis.call('GET', KEYS[block_index(ARGV)]), now)
local reply = {OK, now, math.max(0, blocked_for), redis.call('ZCOUNT', KEYS[#KEYS], digits(now + 1), '+inf')}
for index, limit in ipairs(limits) do
  append(reply, redis.call('EXISTS', KEYS[index]), read_turn(KEYS[#limits + index]), limit.used)
  append(reply, wait_of(verdict_of_limit(limits, index, 1)), time_until_unused(limit, 0))
end
return reply
