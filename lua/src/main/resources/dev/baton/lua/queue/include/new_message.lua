-- A message that is not in the queue yet. It is two arguments: its heading and its body.
--
-- The heading is "priority delay time ttl[+<length of extras>] <extras><id>", with extras as a record has them. The
-- message is due at `time`, or after `delay` if that is '-'.
-- @include include/values
-- @include queue/include/messages
-- @include queue/include/queue
-- @include queue/include/record

-- Returns a message that is sent now. It lacks only a number and a body.
local function parse_heading(queue, heading)
  local priority, delay, time, ttl, extras_length, id = string.match(heading, '^(%d) (%d+) (%S+) (%d+)%+?(%d*) (.*)$')
  queue.millis_text = queue.millis_text or digits(queue.millis)
  local due_at = time ~= '-' and time + 0 or delay == '0' and queue.millis or time_after(queue, delay + 0)
  local message = {
    priority = priority, sent = queue.millis_text, due = due_at == queue.millis and queue.millis_text or digits(due_at),
    expires = ttl == '0' and NO_EXPIRY or digits(math.max(due_at, queue.millis + 1) + ttl),
    attempt = 0, claim = NO_CLAIM, id = id, error = '', number = false, body = false,
  }
  if extras_length ~= '' then
    message.extras = parse_extras(string.sub(id, 1, extras_length + 0))
    message.id = string.sub(id, extras_length + 1)
    name_upgraded_keys(queue)
  end
  return message
end

-- Takes the records and the bodies of new messages, as HSET does.
local function write_new_messages(queue, records, bodies)
  redis.call('HSET', queue.records, LAST_NUMBER, digits(last_number(queue)), unpack(records))
  redis.call('PERSIST', queue.records)
  if has_passing_limits(queue) then
    redis.call('PERSIST', queue.limits)
  end
  redis.call('HSET', queue.bodies, unpack(bodies))
end

-- Writes one or more such messages, each with its `number` as text and its `body`, with one command for each key.
local function store_messages(queue, messages)
  local records, bodies, names = {}, {}, {}
  for i = 1, #messages do
    local message = messages[i]
    if message.extras then
      upgrade(queue)
    end
    records[2 * i - 1], records[2 * i] = message.number, format_message(message)
    bodies[2 * i - 1], bodies[2 * i] = message.number, message.body
    if message.id ~= '' then
      append(names, message.id, message.number)
    end
  end
  write_new_messages(queue, records, bodies)
  if names[1] then
    redis.call('HSET', queue.names, unpack(names))
  end
  list_waiting(queue, messages)
  wake_polls(queue, #messages)
end

-- The usual send: the messages from arguments[first] on have one heading, with no time to live, no extras and no id.
local function are_alike(arguments, first)
  for i = first + 2, #arguments, 2 do
    if arguments[i] ~= arguments[first] then
      return false
    end
  end
  return string.find(arguments[first], '^%d %d+ %S+ 0 $')
end

-- Does what `store_messages` would for those, and makes their record only once. They get the last numbers given out.
local function store_alike(queue, arguments, first)
  local message = parse_heading(queue, arguments[first])
  local record, score = format_message(message), ungrouped_score(message)
  -- These are made at their full size, since a table is slow to grow.
  local records, bodies, due = {unpack(arguments, first)}, {unpack(arguments, first)}, {unpack(arguments, first)}
  local count = #bodies / 2
  for i = 1, count do
    local number = digits(queue.last_number - count + i)
    records[2 * i - 1], records[2 * i], bodies[2 * i - 1] = number, record, number
    due[2 * i - 1], due[2 * i] = score, number
  end
  write_new_messages(queue, records, bodies)
  redis.call('ZADD', queue.due, unpack(due))
  wake_polls(queue, count)
end
