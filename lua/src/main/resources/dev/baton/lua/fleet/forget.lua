-- Deletes a computed value, or the claim without which a running computation cannot store one.
--
-- KEYS   the value, the receipt
-- Reply  1 if there was either, or 0
-- @include include/envelope
-- @include include/receipt
local now = server_time()
local early = early_reply(read_receipt(), check_call(now), now)
if early then
  return early
end

local reply = {OK, now, redis.call('UNLINK', KEYS[1])}
save_receipt(reply)
return reply
