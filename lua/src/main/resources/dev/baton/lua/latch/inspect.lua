-- Reads who has counted a latch down, and who waits for it.
--
-- KEYS   a hash of the participants, the idle clients, a hash that describes those
-- Reply  the milliseconds until the latch expires, or less than 0; how many are counted, how many of them follow, and
--        those; how many clients wait, and some of them. Each is a party's name, time, count and process
-- @runs-while-migrating
-- @include include/envelope
-- @include include/replica
-- @include include/values
-- @include latch/include/party
local MOST_PARTICIPANTS = '250'
local MOST_WAITERS = '100'

if is_replica() then
  return redis.error_reply(ON_A_REPLICA)
end

local now = server_time()
local latch_key, idle_key, waiters_key = KEYS[1], KEYS[2], KEYS[3]
local fields = redis.call('HSCAN', latch_key, '0', 'COUNT', MOST_PARTICIPANTS)[2]
local reply = {OK, now, redis.call('PTTL', latch_key), redis.call('HLEN', latch_key), #fields / 2}
for i = 1, #fields, 2 do
  append_party(reply, fields[i], fields[i + 1])
end

local not_ended = '(' .. digits(now)
append(reply, redis.call('ZCOUNT', idle_key, not_ended, '+inf'))
for _, client in ipairs(redis.call('ZRANGEBYSCORE', idle_key, not_ended, '+inf', 'LIMIT', '0', MOST_WAITERS)) do
  append_party(reply, client, redis.call('HGET', waiters_key, client))
end
return reply
