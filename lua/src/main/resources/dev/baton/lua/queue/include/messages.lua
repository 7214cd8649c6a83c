-- `claim` names a message's latest delivery, and is '-' once that is settled, or '+' once a change has moved a message
-- that had been due.
-- @include include/fields
-- @include queue/include/keys
local function parse_message(number, state)
  if state then
    local priority, sent, due_at, expires, attempt, claim, length, rest =
      fields(state, '^(%d) (%d+) (%d+) (%d+) (%d+) (%S+) (%d+) (.*)$')
    return {
      number = number, priority = priority, sent = sent, due = due_at, expires = expires, attempt = tonumber(attempt),
      claim = claim, id = string.sub(rest, 1, length), error = string.sub(rest, length + 1),
    }
  end
end

local function load(number)
  return parse_message(number, redis.call('HGET', states, number))
end

local function load_by_id(id)
  local number = string.match(id, '^~(%d+)$')
  local message = load(number or redis.call('HGET', names, id) or '')
  return message and (not number or message.id == '') and message
end

local function format_message(m)
  return string.format('%s %s %s %s %d %s %d ', m.priority, m.sent, m.due, m.expires, m.attempt, m.claim, #m.id)
    .. m.id .. m.error
end

-- A script that starts with a removal may go on when memory is full, so a full queue can be drained.
local function unlist(number)
  return redis.call('ZREM', taken, number) == 1 or redis.call('ZREM', due, number) == 1
    or redis.call('ZREM', dead, number) == 1
end

local function schedule(message, due_at)
  unlist(message.number)
  message.due = int(due_at)
  redis.call('HSET', states, message.number, format_message(message))
  redis.call('ZADD', due, score(message.priority, due_at), message.number)
end

local function bury(message, reason)
  unlist(message.number)
  message.claim, message.error = '-', reason
  redis.call('HSET', states, message.number, format_message(message))
  redis.call('ZADD', dead, int(now), message.number)
end

local function revive(message)
  message.attempt, message.expires = 0, '0'
  schedule(message, millis)
end

local function remove(number, id)
  unlist(number)
  redis.call('HDEL', states, number)
  redis.call('HDEL', bodies, number)
  if id ~= '' then
    redis.call('HDEL', names, id)
  end
end

-- Once only the last number is left, the clock will soon be past it.
local function tidy()
  if redis.call('HLEN', states) == 1 then
    expire_at(states, now + 10000000)
  end
end

-- Returns 0 delayed, 1 ready, 2 in flight or 3 dead.
local function standing(message)
  if redis.call('ZSCORE', dead, message.number) then
    return 3
  end
  local hidden_until = redis.call('ZSCORE', taken, message.number)
  if hidden_until then
    return tonumber(hidden_until) > millis and 2 or 1
  end
  return tonumber(message.due) > millis and 0 or 1
end
