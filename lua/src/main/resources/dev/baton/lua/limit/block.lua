-- Blocks a subject, unless it is blocked for longer already.
--
-- KEYS   the block, the receipt
-- ARGV   for how long
-- Reply  nothing more
-- @include include/envelope
-- @include include/receipt
-- @include limit/include/block
local now = server_time()
local early = early_reply(read_receipt(), check_call(now), now)
if early then
  return early
end

local duration, blocked_for = ARGV[FIRST_ARGUMENT] + 0, block_left(redis.call('GET', KEYS[1]), now)
local reply = {OK, now}
save_receipt(reply)
if duration > blocked_for then
  write_block(KEYS[1], now + duration)
end
return reply
