-- Counts a participant, unless it was counted or the latch is open.
--
-- KEYS   a hash of the participants, the idle clients
-- ARGV   the count that opens the latch, its lifetime, the participant, its process
-- Reply  how many are counted
-- @include include/envelope
-- @include include/idle_clients
-- @include include/values
-- @include latch/include/party
local now = server_time()
local status = check_call(now)
if status ~= OK then
  return {status, now}
end

local latch_key, idle_key = KEYS[1], KEYS[2]
local opens_at, lifetime, participant = ARGV[4] + 0, ARGV[5], ARGV[6]
local counted = redis.call('HLEN', latch_key)
-- This fails on a key of the wrong type, before anything is written.
redis.call('ZCARD', idle_key)
local party = format_party(now, opens_at, ARGV[7])
if counted < opens_at and redis.call('HSETNX', latch_key, participant, party) == 1 then
  counted = counted + 1
  if counted == 1 then
    expire_at(latch_key, now + lifetime)
  end
  if counted == opens_at then
    wake_idle_clients(idle_key, MOST_WOKEN, 'latch', latch_key)
  end
end
return {OK, now, counted}
