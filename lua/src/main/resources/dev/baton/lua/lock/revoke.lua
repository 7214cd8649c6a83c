-- Does what `lock/force_release` does, to one holder, if that still holds the lock as it did when it was inspected.
--
-- KEYS   the holders, the line, the receipt
-- ARGV   the client, the holder's field, its token
-- Reply  1 if it was revoked, or 0
-- @include include/envelope
-- @include include/receipt
-- @include lock/include/grants
-- @include lock/include/holders
-- @include lock/include/line
-- @include lock/include/revoking
local now = server_time()
local early = early_reply(read_receipt(), check_call(now), now)
if early then
  return early
end

local lock, line = read_lock(KEYS[1], now), read_line(KEYS[2], ARGV[4])
local id, token = ARGV[5], ARGV[6] + 0
local holder = read_holder(lock, id)
if not holder or holder.token ~= token or holder.expiry <= now or string.sub(id, -1) == REVOKED then
  return {OK, now, 0}
end

delete_holder(lock, id)
free_weight(lock, holder.weight)
revoke_holder(lock, id, holder)
-- With a later number given out, lock/restore does not put the revoked lease back.
next_number(lock)
serve_line(lock, line, 0)
save_lock(lock)
local reply = {OK, now, 1}
save_receipt(reply)
return reply
