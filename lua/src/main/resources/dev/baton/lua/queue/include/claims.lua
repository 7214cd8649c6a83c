-- Chooses the messages that a claim delivers.
--
-- A *search* gathers them in `messages`, each with its `body`, until it has as many as are `wanted`. They stay in `due`
-- until the script moves them. Messages that cannot be delivered are ended on the way.
-- @include include/values
-- @include queue/include/endings
-- @include queue/include/messages
-- @include queue/include/queue
-- @include queue/include/record
-- @include queue/include/throughput
local MOST_TIMED_OUT = '50'

-- The lowest score of a message that has a group, as a bound that excludes it.
local BELOW_GROUP_BANDS = '(1e14'

-- @seldom
local function reschedule_overdue(queue, overdue)
  for i = 1, #overdue, 2 do
    local message = read_message(queue, overdue[i])
    if message then
      message.error = TIMED_OUT
      schedule(queue, message, overdue[i + 1] + 0)
    else
      discard_remains(queue, overdue[i])
    end
  end
  count_attempts(queue, FAILED, #overdue / 2)
end

-- Makes some of the messages whose visibility timeouts have ended due again.
local function reschedule_timed_out(queue)
  local overdue =
    redis.call('ZRANGEBYSCORE', queue.taken, '-inf', digits(queue.millis), 'WITHSCORES', 'LIMIT', '0', MOST_TIMED_OUT)
  if overdue[1] then
    reschedule_overdue(queue, overdue)
  end
end

-- Starts a search. It finds the numbers of due messages without a group, and at least one more than are wanted, to know
-- whether any are left. The first message of a band that is not due ends the search in that band.
local function new_search(queue, wanted, least_looked_at, most_attempts)
  local most_ready = math.max(least_looked_at, wanted + 1)
  local ready, next_due, from = {}, math.huge, not queue.is_paused and '0'
  while from do
    local page = redis.call('ZRANGEBYSCORE', queue.due, from, BELOW_GROUP_BANDS,
      'WITHSCORES', 'LIMIT', '0', digits(most_ready - #ready))
    from = nil
    for i = 1, #page, 2 do
      local score = page[i + 1] + 0
      local due_at = math.fmod(score, BAND)
      if due_at > queue.millis then
        next_due, from = math.min(next_due, due_at), digits(score - due_at + BAND)
        break
      end
      ready[#ready + 1] = page[i]
    end
  end
  return {
    wanted = wanted, most_attempts = most_attempts, messages = {}, bytes = 0, next_due = next_due,
    ready = ready, looked_at = 0, is_ready_cut_short = #ready == most_ready, has_ended_any = false,
  }
end

local function wants_more(search)
  return #search.messages < search.wanted and search.bytes < MOST_REPLY_BYTES
end

-- Returns a due message with its body, or ends it if it cannot be delivered.
-- @seldom
local function deliverable_or_ended(queue, search, number, record)
  local message = parse_message(number, record)
  local expired = message and has_expired(message.expires, queue.millis)
  -- One that expires after a failure is kept, or nobody would learn of that failure.
  local has_failed = message and message.attempt >= (expired and 1 or search.most_attempts)
  local body = message and not expired and not has_failed and redis.call('HGET', queue.bodies, number)
  if body then
    message.body = body
    return message
  elseif message then
    -- One without its body, which was evicted or deleted, must not block the messages behind it.
    end_message(queue, message, has_failed and ENDED_DEAD or ENDED_EXPIRED)
  else
    discard_remains(queue, number)
  end
  search.has_ended_any = true
  return nil
end

-- Adds a due message to the search, or ends it if it cannot be delivered. Returns whether it was added.
local function consider(queue, search, number)
  local record = redis.call('HGET', queue.records, number)
  local before_attempt, _, after_claim = split_if_fresh(record)
  local message = before_attempt and {number = number, before_attempt = before_attempt, after_claim = after_claim,
    body = redis.call('HGET', queue.bodies, number)}
  if not (message and message.body) then
    message = deliverable_or_ended(queue, search, number, record)
  end
  if message then
    search.bytes, search.messages[#search.messages + 1] = search.bytes + #message.body, message
  end
  return message ~= nil
end

-- Adds the next message without a group. Returns false if the search has none left.
local function add_ungrouped(queue, search)
  while search.looked_at < #search.ready do
    search.looked_at = search.looked_at + 1
    if consider(queue, search, search.ready[search.looked_at]) then
      return true
    end
  end
  return false
end

-- Whether due messages without a group may be left.
local function has_ungrouped_left(search)
  return search.looked_at < #search.ready or search.is_ready_cut_short
end
