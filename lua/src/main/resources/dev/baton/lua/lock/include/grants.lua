-- Who gets a lock, and when.
-- @include include/envelope
-- @include include/hint
-- @include lock/include/holders
-- @include lock/include/line
-- @include lock/include/ticket

-- A waiter may have died, so it is handed the lock for only this long, and renews it.
local HANDED_TERM = 2e6
-- A waiter that arrived less than this long ago is taken to be alive.
local JUST_ARRIVED = 1e6

-- Bounds on the work of one call.
local HOLDERS_PER_SWEEP = '100'
local MOST_SERVED = 200
-- A combined batch leaves its other parts out once it has gone through this many holders and waiters.
local MOST_WORK_BEFORE_A_PART = 100

-- Makes a ticket a holder. Returns its token and its expiry.
local function grant(lock, id, weight, label, term, handed)
  local token, expiry = next_number(lock), lock.now + term
  lock.used = lock.used + weight
  write_holder(lock, id,
    {token = token, expiry = expiry, weight = weight, handed = handed, since = lock.now, label = label})
  return token, expiry
end

-- Deletes the expired holders of the next page. A client that has let a handed grant expire is marked.
local function sweep(lock, line)
  if lock.cursor == FIRST_PAGE then
    lock.seen = NEVER
  end
  local holders, next_cursor = scan_holders(lock, lock.cursor, HOLDERS_PER_SWEEP)
  lock.cursor, lock.work = next_cursor, lock.work + #holders
  for _, holder in ipairs(holders) do
    if holder.expiry > lock.now then
      lock.seen = math.min(lock.seen, holder.expiry)
    elseif delete_holder(lock, holder.id) then
      free_weight(lock, holder.weight)
      local client = client_of(holder.id)
      if holder.handed and line.first and client ~= line.caller then
        mark_client(line, client, next_number(lock))
      end
    end
  end
  if lock.cursor == FIRST_PAGE then
    lock.soonest = lock.seen
  end
end

-- Sweeps first, once in a call, if a holder may have expired. It does so even where there is room, or expired readers
-- would pile up for as long as others go on reading.
local function has_room(lock, line, weight, capacity)
  if lock.used > 0 and lock.soonest <= lock.now and not lock.swept then
    lock.swept = true
    sweep(lock, line)
  end
  return lock.used + weight <= capacity
end

local function has_just_arrived(position, now)
  return math.abs(now - position) < JUST_ARRIVED
end

local function hint_at_grant(lock_key, client, id, token, expiry)
  local message = string.format('grant %s %d %d', id, token, expiry)
  send_hint(lock_key, client, message)
end

-- Hands the lock to as many waiters as fit, in order, and tells their clients. Returns whether it has stopped at its
-- bound, so that more waiters may fit.
--
-- Only the release of a busy lock gives a `longer_term` other than 0. A waiter that was alive a moment ago is then
-- handed the lock for that long, and `line` may be left out of date.
local function serve_line(lock, line, longer_term)
  if not line.first or grants_paused() then
    return false
  end
  for _ = 1, MOST_SERVED do
    local id, weight, capacity, label = split_ticket(line.first)
    lock.work = lock.work + 1
    if id then
      local fits, is_exclusive = has_room(lock, line, weight + 0, capacity + 0), capacity == '1'
      if is_exclusive and not fits then
        -- Dropping it would be of no use, even if it is dead, since nobody behind it fits either.
        return false
      end
      local client = client_of(id)
      if not first_is_marked(line, client) then
        if not fits then
          return false
        end
        local is_busy = longer_term > HANDED_TERM
          and (client == line.caller or has_just_arrived(line.first_position, lock.now))
        local token, expiry = grant(lock, id, weight + 0, label, is_busy and longer_term or HANDED_TERM, true)
        hint_at_grant(lock.key, client, id, token, expiry)
        if is_busy and is_exclusive then
          -- The lock is full for all who share this capacity. The next release or poll reads the rest of the line.
          remove_from_line(line, line.first)
          return false
        end
      end
    end
    leave_line(line, line.first)
    if not line.first then
      return false
    end
  end
  -- That waiter's poll goes on from here.
  local next_id = split_ticket(line.first)
  if next_id then
    send_hint(lock.key, client_of(next_id), 'poll ' .. next_id)
  end
  return true
end

-- Does what a release and `serve_line` would, in the usual case for a busy lock: its only holder leaves, and the first
-- waiter wants all of it and was alive a moment ago. Returns whether that is the case. If not, it has written nothing.
local function pass_lock_on(lock_key, line_key, holder_id, holder_weight, longer_term, now)
  local line = read_line(line_key)
  local id, weight, capacity, label = split_ticket(line.first or '')
  if capacity ~= '1' or longer_term <= HANDED_TERM or not has_just_arrived(line.first_position, now) then
    return false
  end
  local client, expiry = client_of(id), now + longer_term
  if first_is_marked(line, client) or not delete_only_holder(lock_key, holder_id, holder_weight, now) then
    return false
  end
  write_only_holder(lock_key, id, format_only_holder(weight, '1', label, now, expiry))
  hint_at_grant(lock_key, client, id, now, expiry)
  remove_from_line(line, line.first)
  return true
end
