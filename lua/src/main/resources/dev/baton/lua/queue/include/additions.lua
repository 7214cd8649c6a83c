-- Adds messages to a queue, unless their ids are taken or it is full. They are gathered first, and then written.
-- @include include/values
-- @include queue/include/batch_record
-- @include queue/include/duplicates
-- @include queue/include/endings
-- @include queue/include/expired
-- @include queue/include/failure
-- @include queue/include/messages
-- @include queue/include/new_message
-- @include queue/include/queue
-- @include queue/include/record
-- @include queue/include/send_answers

-- How many members of `expiring` a send checks, beyond two for each message that it adds.
local EXTRA_TRIMMED = 10

-- `ids` are those that the new messages have taken, `expired_owners` the messages that had one of them, and `size` what
-- counts against the capacity.
local function new_additions(queue)
  return {messages = {}, ids = {}, expired_owners = {}, size = queue.due_count + queue.taken_count}
end

-- Returns whether a new message may take an id, and then the expired one that must give it up, if there is one.
local function is_id_free(queue, additions, id)
  if additions.ids[id] then
    return false
  end
  local number = redis.call('HGET', queue.names, id)
  local owner = number and read_message(queue, number)
  if owner and has_expired(owner.expires, queue.millis) then
    owner.state, owner.takes_room = state_of(queue, owner)
    return owner.state ~= IN_FLIGHT, owner
  end
  return not owner
end

-- @seldom
local function why_full(queue)
  local may_have_expired = find_expired(queue)
  return may_have_expired[1] and FULL_WITH_EXPIRED or FULL
end

-- An expired message is removed. A dead letter stays, and goes by its number from now on.
-- @seldom
local function give_up_id(queue, message)
  if message.takes_room then
    end_message(queue, message, message.state == DEAD and ENDED_DEAD or ENDED_EXPIRED)
  end
  if message.state == DEAD and message.id ~= '' then
    rename_dead_letter(queue, message)
  end
end

-- Version 0.1 removes messages without removing them from `expiring`. Once its members outnumber the messages, each
-- send checks more of them than it adds, from a rank that varies so that live ones cannot hide the rest.
local function trim_expiring(queue, added)
  local size, stale = 2 * added + EXTRA_TRIMMED, {}
  local from = math.fmod(queue.last_number, math.max(1, queue.expiring_count - size + 1))
  local numbers = redis.call('ZRANGE', queue.expiring, digits(from), digits(from + size - 1))
  for i, record in ipairs(numbers[1] and redis.call('HMGET', queue.records, unpack(numbers)) or numbers) do
    if not record then
      append(stale, numbers[i])
    end
  end
  -- No message has the number '', which keeps the command valid when nothing is stale.
  redis.call('ZREM', queue.expiring, '', unpack(stale))
end

local function save_additions(queue, additions)
  if not additions.messages[1] then
    return
  end
  local has_stale_expiries = queue.expiring_count > queue.due_count + queue.taken_count + queue.dead_count
  for i = 1, #additions.expired_owners do
    give_up_id(queue, additions.expired_owners[i])
  end
  store_messages(queue, additions.messages)
  if has_stale_expiries then
    trim_expiring(queue, #additions.messages)
  end
end

-- Returns the message's number, or another of a send's answers. None is added after a FULL_WITH_EXPIRED, so that the
-- caller can offer the rest again in order.
local function add_message(queue, additions, heading, body, capacity)
  local message, is_free, expired = parse_heading(queue, heading), true, nil
  message.body = body
  if message.id ~= '' and (queue.is_upgraded or message.extras) or extra(message, 'batch') then
    if additions.ids[message.id] and extra(message, 'on_duplicate') then
      -- A policy acts on what is stored.
      save_additions(queue, additions)
      additions.messages, additions.ids, additions.expired_owners = {}, {}, {}
    end
    local answer, dead_owner = screen_message(queue, additions, message)
    if answer then
      return answer
    end
    expired = dead_owner
  elseif message.id ~= '' then
    is_free, expired = is_id_free(queue, additions, message.id)
  end
  local size = additions.size - (expired and expired.takes_room and 1 or 0)
  if not is_free then
    return DUPLICATE
  elseif additions.refusal == FULL_WITH_EXPIRED or size >= capacity then
    additions.refusal = additions.refusal or why_full(queue)
    return additions.refusal
  end

  local number = next_number(queue)
  message.number = digits(number)
  if extra(message, 'batch') then
    join_batch(queue, message)
  end
  additions.size, additions.messages[#additions.messages + 1] = size + 1, message
  if message.id ~= '' then
    additions.ids[message.id] = true
  end
  if expired then
    append(additions.expired_owners, expired)
  end
  return number
end
