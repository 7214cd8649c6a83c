-- What a forced release does to a holder.
-- @include include/hint
-- @include lock/include/holders
-- @include lock/include/ticket

-- A revoked lease keeps others out until its holder releases it, or for this long if the holder is not heard from.
local TIME_TO_ANSWER = 2e6

-- Stores a holder as revoked. It must have been deleted, and its weight freed.
local function write_revoked(lock, id, holder)
  if string.sub(id, -1) ~= REVOKED then
    id, holder.expiry, holder.handed = id .. REVOKED, math.min(holder.expiry, lock.now + TIME_TO_ANSWER), false
  end
  lock.used = lock.used + holder.weight
  write_holder(lock, id, holder)
end

-- As `write_revoked`, and tells the holder. A minimum hold has no holder to wait for, and stays deleted.
local function revoke_holder(lock, id, holder)
  if string.sub(id, -1) ~= MINIMUM_HOLD then
    write_revoked(lock, id, holder)
    send_hint(lock.key, client_of(id), 'revoke ' .. id)
  end
end
