-- What a ticket's release does.
-- @include include/envelope
-- @include lock/include/holders
-- @include lock/include/line
-- @include lock/include/ticket_receipt

-- Leaves a lock unused, if this is its only holder. Returns whether it did.
local function free_lock(lock_key, id, weight, now)
  local last = delete_only_holder(lock_key, id, weight, now)
  if last then
    write_unused(lock_key, last)
  end
  return last
end

-- Ends a ticket, whether it holds the lock, waits for it or has yet to arrive. Returns whether it held the lock up to
-- its first release. The caller serves the line, and saves the lock.
local function end_ticket(lock, line, receipt_key, keep_until, ticket, id, stored_holder, minimum_hold)
  local holder = parse_holder(stored_holder)
  local held = holder and holder.expiry > lock.now or read_ticket_receipt(receipt_key) == RELEASED

  -- Even with no holder: a script that starts with a removal may go on when memory is full.
  delete_holder(lock, id)
  if not holder then
    leave_line(line, ticket)
    local revoked = read_holder(lock, id .. REVOKED)
    if revoked then
      delete_holder(lock, id .. REVOKED)
      free_weight(lock, revoked.weight)
    end
  elseif held and minimum_hold ~= '0' and holder.since + minimum_hold > lock.now then
    -- It stays under another id, so that a late renewal cannot prolong it.
    holder.expiry, holder.handed = holder.since + minimum_hold, false
    write_holder(lock, id .. MINIMUM_HOLD, holder)
  else
    free_weight(lock, holder.weight)
  end
  close_ticket_receipt(receipt_key, held and RELEASED or WITHDRAWN, keep_until)
  return held
end

-- A release always runs. But on a server that may have restarted, or whose clock may have stepped, it grants nothing.
-- Takes the call's status.
local function release_may_grant(status)
  return status ~= UNEXPECTED_SERVER and status ~= LATE
end
