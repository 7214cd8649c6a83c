-- What a lease's renewal does.
-- @include lock/include/holders
local LEASE_GONE = 0
local LEASE_REVOKED = -1

-- The longest that a revoked lease keeps others out once its holder has been told.
local TIME_TO_STOP = 11e6

local function rewrite_holder(lock, field, holder)
  -- A script that starts with a removal may go on when memory is full.
  delete_holder(lock, field)
  write_holder(lock, field, holder)
  save_lock(lock)
end

-- Returns the end of the new term, or LEASE_GONE or LEASE_REVOKED.
local function renew_lease(key, id, term, minimum_hold, now)
  local summary, stored_holder = read_summary_and_holder(key, id)
  local lock, holder = parse_lock(key, summary, now), parse_holder(stored_holder)
  if holder and holder.expiry > now then
    holder.expiry = math.max(now + term, holder.handed and 0 or holder.expiry, holder.since + minimum_hold)
    holder.handed = false
    rewrite_holder(lock, id, holder)
    return now + term
  end

  local revoked = not holder and read_holder(lock, id .. REVOKED)
  if revoked and revoked.expiry > now then
    revoked.expiry = math.max(revoked.expiry, now + math.min(term, TIME_TO_STOP))
    rewrite_holder(lock, id .. REVOKED, revoked)
  end
  return revoked and LEASE_REVOKED or LEASE_GONE
end
