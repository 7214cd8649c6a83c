-- Puts back a lease that the server has forgotten or ended early, with its token, unless the lock has moved on.
--
-- KEYS   the holders, the line, the ticket's receipt
-- ARGV   the ticket, its token, its term, what is left of its minimum hold, how long it has been held
-- Reply  the end of that term, or 0 if the lease is lost
--
-- A lock that was read from an old snapshot may list holders who have since left. They only keep others out for longer.
-- @include include/envelope
-- @include lock/include/holders
-- @include lock/include/line
-- @include lock/include/ticket
-- @include lock/include/ticket_receipt
local LEASE_LOST = 0

local now = server_time()
local status = check_call(now)
if status ~= OK then
  return {status, now}
end

local id, weight, capacity, label = split_ticket(ARGV[4])
weight, capacity = weight + 0, capacity + 0
local token, term, hold_left, held_for = ARGV[5] + 0, ARGV[6], ARGV[7], ARGV[8]
local lock, receipt = read_lock(KEYS[1], now), read_ticket_receipt(KEYS[3])
local listed = read_holder(lock, id)
if receipt and receipt ~= ASKED or has_holder(lock.key, id .. REVOKED) then
  return {OK, now, LEASE_LOST}
end

-- Leases from before the loss have fitted together, whatever else a snapshot lists. Only a grant that was made since
-- can have taken this one's room.
local granted_since = false
if not listed and lock.used > 0 then
  local holders, next_cursor = scan_holders(lock, FIRST_PAGE, HOLDERS_PER_PAGE)
  -- Of a crowd, any that were not seen may be such grants.
  granted_since = next_cursor ~= FIRST_PAGE
  for _, other in ipairs(holders) do
    local is_downgraded = other.token == token and other.weight < weight
    if is_downgraded or other.token >= token and string.sub(other.id, -1) == REVOKED then
      return {OK, now, LEASE_LOST}
    elseif other.token == token then
      -- The snapshot has this lease under the id that it had before it was exported or downgraded.
      listed = other
    elseif other.token > token and not was_restored(other) then
      granted_since = true
    end
  end
end

-- After a later grant, only a lease that shares the lock can come back.
local fits = not granted_since or lock.used + weight <= capacity
local may_return = lock.last <= token or weight < capacity and fits
if not listed and not may_return then
  return {OK, now, LEASE_LOST}
end
-- The snapshot may be from when it waited. It would then be handed the lock again, over its own lease.
leave_line(read_line(KEYS[2], client_of(id)), ARGV[4])
if listed and listed.id then
  delete_holder(lock, listed.id)
end
lock.last = math.max(lock.last, token)
lock.used = lock.used - (listed and listed.weight or 0) + weight
write_holder(lock, id, {
  token = token, expiry = math.max(now + term, now + hold_left, listed and listed.expiry or 0), weight = weight,
  handed = false, since = listed and listed.since or restored_since(token, now - held_for, now), label = label,
})
save_lock(lock)
return {OK, now, now + term}
