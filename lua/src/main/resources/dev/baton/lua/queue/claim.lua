-- Delivers due messages to each poll, and hides them for the visibility timeout. A poll may first acknowledge a
-- delivery, which saves a worker one call for each message.
--
-- KEYS   the queue's keys, the receipt
-- ARGV   the client, the visibility timeout, the handle's declared limits, its most attempts if the queue has no such
--        limit, the least number of due messages to look at; then for each poll: how many messages it wants, how many
--        microseconds longer it will wait, and the number and the claim of a delivery to acknowledge, or '' twice
-- Reply  the stored limits or ''; then for each poll: 1 if it has acknowledged a delivery, or 0; and one of:
--          0, time                                nothing is due, and something may be then (0 if nothing will)
--          count, then number, record, body each  deliveries
--          -1                                     no answer, so ask again
--
-- The receipt holds each poll's numbers, behind a '+' if it has acknowledged, and no payloads. A repeat delivers only
-- those that no other poll has claimed since.
-- @include include/envelope
-- @include include/idle_clients
-- @include include/receipt
-- @include include/values
-- @include queue/include/backlog
-- @include queue/include/claim_format
-- @include queue/include/claims
-- @include queue/include/endings
-- @include queue/include/kept
-- @include queue/include/limits
-- @include queue/include/queue
-- @include queue/include/record
-- @include queue/include/throughput
-- @include queue/include/turns
local now = server_time()
local receipt, status = read_receipt(), check_call(now)
-- A claim starts with the id at the end of the receipt's key.
local call = string.match(KEYS[#KEYS], '^.*:(.*)$')

if not receipt and status == OK then
  local reply, numbers_by_poll = claim_from_backlog(name_queue(KEYS, now), ARGV, call)
  if reply then
    save_receipt(numbers_by_poll)
    return reply
  end
end

local queue = open_queue(KEYS, now)
local reply = {OK, now, queue.limits_text}

if receipt and status ~= UNEXPECTED_SERVER then
  for _, numbers in ipairs(receipt) do
    append(reply, string.sub(numbers, 1, 1) == ACKNOWLEDGED and 1 or 0, ASK_AGAIN)
    local count_at = #reply
    for number in string.gmatch(numbers, '%d+') do
      local message = read_message(queue, number)
      local its_call, claimed_at = string.match(message and message.claim or '', '^([^/]*)/?(%d*)$')
      local body = its_call == call and redis.call('HGET', queue.bodies, number)
      if body then
        -- If its visibility timeout has ended, it fell due again then, which is after this delivery.
        message.due = digits(math.min(message.due + 0, tonumber(claimed_at) or queue.millis))
        reply[count_at] = math.max(reply[count_at], 0) + 1
        append(reply, number, format_message(message), body)
      end
    end
  end
  return reply
elseif status ~= OK then
  return {status, now}
end

-- The first read of the records fails on a key of the wrong type, before anything is written.
redis.call('HLEN', queue.records)
local wanted, acknowledged, is_acknowledged, has_acknowledged = 0, {}, {}, {}
for i = FIRST_POLL, #ARGV, POLL_ARGUMENTS do
  wanted = wanted + ARGV[i]
  local number, its_claim = ARGV[i + 2], ARGV[i + 3]
  local message = number ~= '' and not is_acknowledged[number] and read_acknowledged(queue, number, its_claim)
  if message and message.claim == its_claim then
    acknowledged[#acknowledged + 1], is_acknowledged[number], has_acknowledged[i] = message, true, true
  end
end

-- A script that starts with a removal may go on when memory is full, so a full server's queues can be drained.
if queue.idle_count > 0 or not acknowledged[1] then
  remove_ended_waits(queue.idle, now)
end
queue.is_claiming = true
end_messages(queue, acknowledged, ENDED_SUCCEEDED)
count_attempts(queue, COMPLETED, #acknowledged)
declare_limits(queue, ARGV[DECLARED_LIMITS])
if queue.taken_count > #acknowledged and not queue.is_paused then
  reschedule_timed_out(queue)
end

local search = new_search(queue, wanted, ARGV[LEAST_LOOKED_AT] + 0, attempts_allowed(queue, ARGV[OWN_ATTEMPTS]))
local has_groups_left = queue.is_upgraded and queue.turn_count > 0 and not queue.is_paused and take_turns(queue, search)
local may_add = not has_groups_left
while may_add and wants_more(search) do
  may_add = add_ungrouped(queue, search)
end
local messages, may_be_more = search.messages, has_groups_left or has_ungrouped_left(search)
-- A message that the search has ended may have let another into the queue, which the search has not seen.
may_be_more = may_be_more or search.has_ended_any and queue.has_released_any

local hidden_until = time_after(queue, ARGV[VISIBILITY_TIMEOUT] + 0)

-- Returns when a message may next be due, or 0 if none will.
local function next_due_time()
  local first_taken = not queue.is_paused and redis.call('ZRANGE', queue.taken, '0', '0', 'WITHSCORES')[2]
  local time = math.min(search.next_due, tonumber(first_taken) or math.huge, messages[1] and hidden_until or math.huge)
  return time < math.huge and time or 0
end

local claim, hidden_until_text = call .. '/' .. digits(queue.millis), digits(hidden_until)
local claimed, new_records, new_taken, numbers_by_poll = {}, {}, {}, {}
local longest_wait, served_a_waiting_poll, wake_at = 0, false, nil
for i = FIRST_POLL, #ARGV, POLL_ARGUMENTS do
  local before, wait = #claimed, ARGV[i + 1] + 0
  local count = math.min(ARGV[i] + 0, #messages - before)
  if count > 0 or may_be_more then
    append(reply, has_acknowledged[i] and 1 or 0, count > 0 and count or ASK_AGAIN)
    served_a_waiting_poll = served_a_waiting_poll or wait > 0
  else
    wake_at, longest_wait = wake_at or next_due_time(), math.max(longest_wait, wait)
    append(reply, has_acknowledged[i] and 1 or 0, NOTHING_DUE, wake_at)
  end
  for at = before + 1, before + count do
    local message = messages[at]
    local number, record, size = message.number, format_delivered(message, claim), #reply
    claimed[at] = number
    new_records[2 * at - 1], new_records[2 * at] = number, record
    new_taken[2 * at - 1], new_taken[2 * at] = hidden_until_text, number
    reply[size + 1], reply[size + 2], reply[size + 3] = number, record, message.body
  end
  numbers_by_poll[#numbers_by_poll + 1] = format_poll_in_receipt(has_acknowledged[i], claimed, before + 1, #claimed)
end

local has_changed_any = claimed[1] or acknowledged[1] or search.has_ended_any
if claimed[1] then
  take_claimed(queue, claimed, new_records, new_taken)
elseif has_changed_any then
  expire_if_empty(queue)
elseif queue.is_upgraded then
  trim_kept_while_idle(queue)
end
save_receipt(numbers_by_poll)
if longest_wait > 0 then
  add_idle_client(queue.idle, ARGV[POLLING_CLIENT], longest_wait, now)
elseif served_a_waiting_poll and queue.idle_count > 0 then
  remove_idle_client(queue.idle, ARGV[POLLING_CLIENT])
end
-- This client no longer waits, and may have been the only one that knew when the next message is due.
if longest_wait == 0 and has_changed_any and (may_be_more or search.next_due < math.huge) then
  wake_polls(queue, 1)
end
return reply
