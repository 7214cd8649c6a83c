-- Reads a latch.
--
-- KEYS   a hash of the participants, the idle clients, a hash that describes those
-- ARGV   the count that opens the latch, the client if it will wait for that or else '', its process
-- Reply  how many are counted
-- @include include/envelope
-- @include include/idle_clients
-- @include include/replica
-- @include include/values
-- @include latch/include/party

-- A client that still waits reads the latch again well within this time.
local LATCH_WAIT = 5e6
local MOST_FORGOTTEN = '100'

if is_replica() then
  return redis.error_reply(ON_A_REPLICA)
end

local now = server_time()
local opens_at, client = ARGV[4] + 0, ARGV[5]
local counted = redis.call('HLEN', KEYS[1])
if client ~= '' and counted < opens_at then
  local idle_key, waiters_key = KEYS[2], KEYS[3]
  local ended = redis.call('ZRANGEBYSCORE', idle_key, '-inf', digits(now), 'LIMIT', '0', MOST_FORGOTTEN)
  remove_ended_waits(idle_key, now)
  if ended[1] then
    redis.call('HDEL', waiters_key, unpack(ended))
  end
  if not redis.call('ZSCORE', idle_key, client) then
    redis.call('HSET', waiters_key, client, format_party(now, opens_at, ARGV[6]))
  end
  expire_at(waiters_key, now + LONGEST_IDLE)
  add_idle_client(idle_key, client, LATCH_WAIT, now)
end
return {OK, now, counted}
