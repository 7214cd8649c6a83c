-- Charges each entry to all of a subject's limits, or to none. A denial has a receipt too, or else a late copy of the
-- call could be charged once permits have come back.
--
-- KEYS   the subject's, the receipt
-- ARGV   the limits; then for each entry: its permits
-- Reply  2 and the turns, if it would charge usage that is counted in the other place. Otherwise 1 if it charged, or 0;
--        for each limit: the permits that were free before, and the time until all are back after the last entry;
--        then for each entry: its verdict, which `limit/include/limits` and `limit/include/block` explain
-- @include include/envelope
-- @include include/receipt
-- @include limit/include/acquire
-- @include limit/include/arguments
-- @include limit/include/block
-- @include limit/include/limits
-- @include limit/include/turns
-- @include limit/include/usage
local FIRST_ENTRY_OF_ONE_BUCKET = 11

local now = server_time()
local stored = redis.call('MGET', unpack(KEYS))
local receipt, block = stored[#KEYS], stored[#KEYS - 1]
local early = early_reply(receipt and cmsgpack.unpack(receipt), check_call(now), now)
if early then
  return early
end

local count = limit_count(ARGV)
local turns = #KEYS > count + 2 and turns_if_elsewhere(stored, count, ARGV)
-- It starts with room for one limit and one entry, since a table is slow to grow.
local reply = {OK, now, 0, 0, 0, ALLOWED}

if not turns and not block and count == 1 and ARGV[5] == TOKEN_BUCKET then
  local amount, period, capacity = ARGV[6] + 0, ARGV[7] + 0, ARGV[8] + 0
  -- MGET gives nothing for a key of another type too, which GET refuses.
  local usage = allow_from_bucket(reply, 3, stored[1] or redis.call('GET', KEYS[1]), amount, period, capacity,
    ARGV, FIRST_ENTRY_OF_ONE_BUCKET, #ARGV, now)
  if usage then
    save_receipt(reply)
    redis.call('SET', KEYS[1], usage, 'PXAT', small_bucket_expiry(amount, period, capacity, now))
    return reply
  end
end

local limits, first_entry = read_limits(KEYS, ARGV, now, stored)
local charged = decide_entries(reply, 3, limits, block_left(block, now), turns, ARGV, first_entry, #ARGV)
save_receipt(reply)
if charged > 0 then
  charge_each(limits, charged)
end
return reply
