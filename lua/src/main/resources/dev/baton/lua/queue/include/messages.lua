-- A message's states, and the moves that leave it in the queue. endings.lua has the others.
--
-- Each move starts with a removal. A script that does so may go on when memory is full, so a full server's queues can
-- be drained.
-- @include include/values
-- @include queue/include/batch_record
-- @include queue/include/groups
-- @include queue/include/queue
-- @include queue/include/record
local DELAYED = 0
local READY = 1
local IN_FLIGHT = 2
local DEAD = 3
-- It has expired, and counts as removed although its keys still have it.
local EXPIRED = 4

local TIMED_OUT = 'Its visibility timeout ran out'

-- No headers and no payload, which is what a read shows of a message whose body was evicted or deleted.
local EMPTY_BODY = '0:'

-- A message that its sender has not named has the id "~<number>".
local function read_message_by_id(queue, id)
  local number = string.match(id, '^~(%d+)$')
  local message = read_message(queue, number or redis.call('HGET', queue.names, id) or '')
  return message and (not number or message.id == '') and message
end

-- Returns a message's state, and whether that comes from an expiry which the keys do not show yet. A message in flight
-- does not expire. One that expires after a failure is DEAD, and this gives it a dead letter's fields.
local function state_of(queue, message)
  if redis.call('ZSCORE', queue.dead, message.number) then
    return DEAD
  end
  local hidden_until = redis.call('ZSCORE', queue.taken, message.number)
  if hidden_until and hidden_until + 0 > queue.millis then
    return IN_FLIGHT
  elseif not has_expired(message.expires, queue.millis) then
    return (hidden_until or message.due + 0 <= queue.millis) and READY or DELAYED
  elseif message.attempt == 0 then
    return EXPIRED, true
  end
  message.claim, message.error = NO_CLAIM, hidden_until and TIMED_OUT or message.error
  return DEAD, true
end

-- Takes messages out of whichever of the three sorted sets has each, and out of their groups.
local function unlist_all(queue, messages)
  local numbers = {}
  for i = 1, #messages do
    local message = messages[i]
    local group = extra(message, 'group')
    if group then
      leave_group(queue, message, group, message.replacement and extra(message.replacement, 'group') == group)
    else
      numbers[#numbers + 1] = message.number
    end
  end
  local left = #numbers
  left = left > 0 and left - redis.call('ZREM', queue.taken, unpack(numbers)) or 0
  left = left > 0 and left - redis.call('ZREM', queue.due, unpack(numbers)) or 0
  if left > 0 then
    redis.call('ZREM', queue.dead, unpack(numbers))
  end
end

local function unlist(queue, message)
  unlist_all(queue, {message})
end

-- Returns the score in `due` of a message without a group.
local function ungrouped_score(message)
  return digits((HIGHEST_PRIORITY - message.priority) * BAND + message.due)
end

-- Makes messages that no sorted set has ready or delayed, as their `due` says. Only `store_alike` does that too.
local function list_waiting(queue, messages)
  local due, expiring = {}, {}
  for i = 1, #messages do
    local message = messages[i]
    local group = extra(message, 'group')
    due[2 * i - 1] = group and enter_group(queue, message, group) or ungrouped_score(message)
    due[2 * i] = message.number
    if message.expires ~= NO_EXPIRY then
      expiring[#expiring + 1] = message.expires
      expiring[#expiring + 1] = message.number
    end
  end
  redis.call('ZADD', queue.due, unpack(due))
  if expiring[1] then
    queue.expiring_count = queue.expiring_count + redis.call('ZADD', queue.expiring, unpack(expiring))
  end
end

-- Writes a message that the queue has, in any state, and makes it due at a time.
local function schedule(queue, message, due_at)
  unlist(queue, message)
  message.due = digits(due_at)
  write_message(queue, message)
  list_waiting(queue, {message})
end

-- Returns when to make a message due that is put off until a time. One that will have expired by then is due when it
-- expires, so that a claim ends it, and it holds up neither its group nor its batch.
local function capped_by_expiry(message, time)
  return has_expired(message.expires, time) and message.expires + 0 or time
end

-- Makes a dead letter due now, with all its attempts and no time to live. It goes to the back of its group.
local function redrive(queue, message)
  message.attempt, message.expires, message.keeps_place = 0, NO_EXPIRY, false
  if message.extras then
    set_extra(message, 'progress', nil)
  end
  if extra(message, 'batch') then
    rejoin_batch(queue, message)
  end
  schedule(queue, message, queue.millis)
  if queue.expiring_count > 0 then
    -- Version 0.1 leaves its dead letters there.
    redis.call('ZREM', queue.expiring, message.number)
  end
end
