-- Forgets a subject's usage, its block and its reservations.
--
-- KEYS   those to remove, the receipt
-- Reply  nothing more
-- @include include/envelope
-- @include include/receipt
local now = server_time()
local early = early_reply(read_receipt(), check_call(now), now)
if early then
  return early
end

local reply = {OK, now}
redis.call('UNLINK', unpack(KEYS, 1, #KEYS - 1))
save_receipt(reply)
return reply
