-- Revokes every lease on a lock, and tells the holders. A revoked lease keeps others out until its holder releases it,
-- or for a short time if the holder is not heard from.
--
-- KEYS   the holders, the line, the receipt
-- ARGV   the client
-- Reply  1 if there was a lease, or 0; a token that is at least that of every revoked lease
-- @include include/envelope
-- @include include/receipt
-- @include lock/include/grants
-- @include lock/include/holders
-- @include lock/include/line
-- @include lock/include/revoking

-- 2 ^ 31, the weight of a writer, which leaves room for nobody.
local WHOLE_LOCK = 2147483648

local now = server_time()
local early = early_reply(read_receipt(), check_call(now), now)
if early then
  return early
end

local lock, line = read_lock(KEYS[1], now), read_line(KEYS[2], ARGV[4])
local holders, next_cursor = live_holders(lock, FIRST_PAGE)
local has_more_holders = next_cursor ~= FIRST_PAGE and lock.latest > now
local was_held = holders[1] or has_more_holders
local reply = {OK, now, was_held and 1 or 0, lock.last}
delete_all_holders(lock)

for _, holder in ipairs(holders) do
  revoke_holder(lock, holder.id, holder)
end
if has_more_holders then
  -- One holder stands in for all those past the first page.
  write_revoked(lock, 'others',
    {token = lock.last, expiry = NEVER, weight = WHOLE_LOCK, since = now, label = 'revoked holders'})
end
if was_held then
  -- With a later number given out, lock/restore does not put a revoked lease back.
  next_number(lock)
end
serve_line(lock, line, 0)
save_lock(lock)
save_receipt(reply)
return reply
