-- A *held* message waits for the end of another with its id, its *predecessor*, which has its number in the extra
-- `held`. It has a record and a body, but no sorted set has it, and the id still leads to the predecessor.
-- @include include/values
-- @include queue/include/messages
-- @include queue/include/queue
-- @include queue/include/record

-- Returns the message that is held behind this one, or nil.
local function read_held(queue, message)
  local number = extra(message, 'held')
  return number and read_message(queue, number)
end

-- Has the time to live of a message that was never delivered start at `time`, or now if that has passed.
local function start_time_to_live(queue, message, time)
  if message.expires ~= NO_EXPIRY then
    local time_to_live = message.expires - math.max(message.due + 0, message.sent + 1)
    message.expires = digits(math.max(time, queue.millis + 1) + time_to_live)
  end
end

-- Takes a new message with its `number` and its `body`.
local function hold_behind(queue, predecessor, message)
  set_extra(predecessor, 'held', message.number)
  save_last_number(queue)
  write_message(queue, predecessor)
  write_message(queue, message)
  redis.call('HSET', queue.bodies, message.number, message.body)
end

local function remove_held(queue, message)
  redis.call('HDEL', queue.records, message.number)
  redis.call('HDEL', queue.bodies, message.number)
end

-- It keeps its due time, and so its place in its group.
local function release_held(queue, message)
  start_time_to_live(queue, message, message.due + 0)
  write_message(queue, message)
  redis.call('HSET', queue.names, message.id, message.number)
  list_waiting(queue, {message})
  wake_polls(queue, 1)
  queue.has_released_any = true
end
