-- A message's record:
-- "priority sent due expires attempt claim <length of id>[+<length of extras>] <id><extras><error>".
--
--   expires  when its time to live ends, or NO_EXPIRY
--   attempt  how often it has been delivered
--   claim    names its latest delivery, as "<the call's id>/<when it was made>", or is one of the two below. Version
--            0.1 writes only the id
--   id       what its sender has named it, or ''
--   extras   the optional fields, each as "<name>=<length of value>:<value>". Only an upgraded queue has any
--   error    why its last delivery failed, or ''
--
-- A parsed message keeps the first four as text, since most calls only store them again. Its `extras` are a table of
-- texts by name, or nil.
-- @include include/values
local NO_EXPIRY = '0'

-- It has not been delivered, or its delivery is settled.
local NO_CLAIM = '-'
-- The same, but it has been moved after it had been due, so its time to live has started.
local NO_CLAIM_WAS_DUE = '+'

local function extra(message, name)
  return message.extras and message.extras[name]
end

-- A value of nil removes the field.
local function set_extra(message, name, value)
  local extras = message.extras or {}
  extras[name] = value
  message.extras = next(extras) and extras
end

local function parse_extras(text)
  local extras, at = {}, 1
  while at <= #text do
    local name, length, start = string.match(text, '^([%l_]+)=(%d+):()', at)
    if not name then
      error(FOREIGN_VALUE, 0)
    end
    at = start + length
    extras[name] = string.sub(text, start, at - 1)
  end
  return extras
end

local function format_message(message)
  local id = message.id
  local head = string.format('%s %s %s %s %d %s %d',
    message.priority, message.sent, message.due, message.expires, message.attempt, message.claim, #id)
  if not message.extras then
    return head .. ' ' .. id .. message.error
  end
  local extras = ''
  for name, value in pairs(message.extras) do
    extras = extras .. name .. string.format('=%d:', #value) .. value
  end
  return head .. string.format('+%d ', #extras) .. id .. extras .. message.error
end

-- Returns nil if there is no record.
local function parse_message(number, record)
  if not record then
    return nil
  end
  -- A pattern would be slow to pass over a stack trace, so it ends before the id.
  local priority, sent, due, expires, attempt, claim, id_length, extras_length, id_start =
    string.match(record, '^(%d) (%d+) (%d+) (%d+) (%d+) (%S+) (%d+)%+?(%d*) ()')
  if not priority then
    error(FOREIGN_VALUE, 0)
  end
  local message = {
    number = number, priority = priority, sent = sent, due = due, expires = expires, attempt = attempt + 0,
    claim = claim, id = '', error = '',
  }
  if id_start <= #record then
    local extras_start = id_start + id_length
    local error_start = extras_start + (tonumber(extras_length) or 0)
    message.id, message.error = string.sub(record, id_start, extras_start - 1), string.sub(record, error_start)
    message.extras =
      error_start > extras_start and parse_extras(string.sub(record, extras_start, error_start - 1)) or nil
  end
  return message
end

-- Returns nil for a number that has no record.
local function read_message(queue, number)
  return parse_message(number, redis.call('HGET', queue.records, number))
end

-- Returns a record's claim, if it has no time to live, no id and no extras. Its removal then needs only its number.
local function claim_if_plain(record)
  return record and string.match(record, '^%d %d+ %d+ 0 %d+ (%S+) 0 ')
end

-- As read_message, for an acknowledgement. A plain message that has this claim is not parsed.
local function read_acknowledged(queue, number, claim)
  local record = redis.call('HGET', queue.records, number)
  if claim_if_plain(record) == claim then
    return {number = number, id = '', claim = claim}
  end
  return parse_message(number, record)
end

-- The usual message of a claim has not been delivered, and has neither time to live nor extras. Cutting its record in
-- two takes a quarter of the time of parsing and formatting it. Returns the first half, the due time and the second
-- half, or nothing for any other message.
local function split_if_fresh(record)
  local before_attempt, due, after_claim = string.match(record or '', '^(%d %d+ (%d+) 0 )0 %-( %d+ .*)$')
  return before_attempt, due, after_claim
end

local function format_first_delivery(before_attempt, claim, after_claim)
  return before_attempt .. '1 ' .. claim .. after_claim
end

-- Returns the record of a message's next delivery. The message is parsed, or has only the two halves above.
local function format_delivered(message, claim)
  if message.before_attempt then
    return format_first_delivery(message.before_attempt, claim, message.after_claim)
  end
  message.attempt, message.claim = message.attempt + 1, claim
  return format_message(message)
end

local function write_message(queue, message)
  redis.call('HSET', queue.records, message.number, format_message(message))
end

-- Returns only a record's `expires`, for a search through many.
local function expiry_in(record)
  return string.match(record, '^%d %d+ %d+ (%d+)')
end

-- Returns only a record's `expires` and `attempt`, for a listing, which passes the record on as it is.
local function parse_head(record)
  local expires, attempt = string.match(record, '^%d %d+ %d+ (%d+) (%d+) ')
  if not expires then
    error(FOREIGN_VALUE, 0)
  end
  return {expires = expires, attempt = attempt + 0}
end

local function has_expired(expires, millis)
  return expires ~= NO_EXPIRY and expires + 0 <= millis
end
