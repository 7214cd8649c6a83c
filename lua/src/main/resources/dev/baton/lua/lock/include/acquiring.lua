-- What a ticket's request for a lock does. The functions that answer it return the ticket's status.
-- @include include/envelope
-- @include lock/include/grants
-- @include lock/include/holders
-- @include lock/include/line
-- @include lock/include/ticket
-- @include lock/include/status
-- @include lock/include/ticket_receipt
local EARLY_POLL_DELAY = 20e3

-- Returns whether this is the first copy of the request, and notes that one has been here.
local function is_first_request(lock_key, id, receipt_key, keep_until)
  return open_ticket_receipt(receipt_key, keep_until) and not has_holder(lock_key, id)
end

-- Returns when the first holder may expire, if the lock has no room until then.
local function full_until(summary, capacity, now)
  local _, used, soonest = peek_at_holders(summary, now)
  return used and used + 0 >= capacity + 0 and soonest + 0
end

-- The usual case for a busy lock. A full lock has no room for the caller whoever waits, so the line is left to releases
-- and polls, and is not read.
local function ask_full_lock(lock_key, line_key, summary, soonest, ticket, waits, now)
  if not waits then
    return REFUSED, 0, 0
  end
  join_line(line_key, ticket, now, now)
  write_last_number(lock_key, summary, now)
  return WAITING, 0, soonest
end

local function forget_ticket(lock, line, ticket)
  local id = id_of(ticket)
  local holder = read_holder(lock, id)
  if holder then
    delete_holder(lock, id)
    free_weight(lock, holder.weight)
  else
    leave_line(line, ticket)
  end
end

-- Any case. `given_up` lists tickets that the client has given up, whose releases may be late.
local function ask_for_lock(lock, line_key, receipt_key, keep_until, ticket, term, waits, given_up)
  local id, weight, capacity, label = split_ticket(ticket)
  weight, capacity = weight + 0, capacity + 0
  local line = read_line(line_key, client_of(id))
  if not is_first_request(lock.key, id, receipt_key, keep_until) then
    return ticket_status(lock, line_key, ticket, false)
  elseif grants_paused() then
    local is_taken = lock.used + weight > capacity and lock.soonest > lock.now
    return is_taken and not waits and REFUSED or PAUSED, 0, 0
  end

  for i = 1, #given_up do
    forget_ticket(lock, line, given_up[i])
  end
  lock.work = lock.work + #given_up

  local more_to_serve = serve_line(lock, line, 0)
  local outcome, token, time = REFUSED, 0, 0
  if not line.first and has_room(lock, line, weight, capacity) then
    outcome, token, time = GRANTED, grant(lock, id, weight, label, term, false)
  elseif waits then
    join_line(line_key, ticket, next_number(lock), lock.now)
    -- If only the line keeps it out, the first waiter may be dead. Only a poll finds that out, so even a brief wait has
    -- one.
    local only_line = line.first and lock.used + weight <= capacity
    outcome, time = WAITING, only_line and lock.now + EARLY_POLL_DELAY or poll_time(lock, more_to_serve)
  elseif work_remains(lock, more_to_serve) then
    outcome = GONE
  end
  save_lock(lock)
  return outcome, token, time
end
