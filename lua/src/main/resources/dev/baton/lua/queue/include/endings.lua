-- The ways in which a message ends. Each starts with a removal, so it works when memory is full.
-- @include include/values
-- @include queue/include/batches
-- @include queue/include/failure
-- @include queue/include/held
-- @include queue/include/messages
-- @include queue/include/record
-- @include queue/include/results
-- @include queue/include/unique_ids
local ENDED_SUCCEEDED = 'succeeded'
-- It stays as a dead letter, with its `error` as the reason. If it is redriven, it will end again.
local ENDED_DEAD = 'died'
local ENDED_EXPIRED = 'expired'
local ENDED_CANCELLED = 'cancelled'
-- A dead letter is removed. It had ended before.
local ENDED_PURGED = 'purged'

-- Has a message's batch count its ending, and keeps its result if its sender has asked for that.
local function report_ending(queue, message, ending)
  -- Those who wait for a message that is replaced go on to wait for its `replacement`.
  if extra(message, 'result_for') and not (message.replacement and extra(message.replacement, 'result_for')) then
    local is_noticed_late = ending == ENDED_EXPIRED and has_expired(message.expires, queue.millis)
    local failure = ending == ENDED_DEAD and without_stack_trace(message.error) or ''
    keep_result(queue, message, ending, is_noticed_late and message.expires + 0 or queue.millis, failure)
  end
  if extra(message, 'batch') then
    leave_batch(queue, message, ending)
  end
end

-- Does what a message's extras ask for, once it has ended.
-- @seldom
local function after_ending(queue, message, ending)
  report_ending(queue, message, ending)
  if ending == ENDED_SUCCEEDED and extra(message, 'unique_for') then
    keep_id_taken(queue, message)
  end

  local held = read_held(queue, message)
  if held and ending == ENDED_CANCELLED then
    remove_held(queue, held)
    report_ending(queue, held, ending)
  elseif held then
    if ending == ENDED_DEAD then
      set_extra(message, 'held', nil)
      rename_dead_letter(queue, message)
    end
    release_held(queue, held)
  end
end

-- Ends any number of messages, with one command for each key. No message ends in another way.
local function end_messages(queue, messages, ending)
  if not messages[1] then
    return
  end
  unlist_all(queue, messages)
  local numbers, ids = {}, {}
  for i = 1, #messages do
    numbers[i] = messages[i].number
    ids[#ids + 1] = messages[i].id ~= '' and messages[i].id or nil
  end
  if queue.expiring_count > 0 then
    redis.call('ZREM', queue.expiring, unpack(numbers))
  end

  if ending == ENDED_DEAD then
    local records, dead, time = {}, {}, digits(queue.now)
    for i, message in ipairs(messages) do
      message.claim = NO_CLAIM
      records[2 * i - 1], records[2 * i] = message.number, format_message(message)
      dead[2 * i - 1], dead[2 * i] = time, message.number
    end
    redis.call('HSET', queue.records, unpack(records))
    redis.call('ZADD', queue.dead, unpack(dead))
  else
    redis.call('HDEL', queue.records, unpack(numbers))
    redis.call('HDEL', queue.bodies, unpack(numbers))
    if ids[1] then
      redis.call('HDEL', queue.names, unpack(ids))
    end
  end

  for i = 1, queue.is_upgraded and ending ~= ENDED_PURGED and #messages or 0 do
    local extras = messages[i].extras
    if extras and (extras.result_for or extras.batch or extras.unique_for or extras.held) then
      after_ending(queue, messages[i], ending)
    end
  end
end

local function end_message(queue, message, ending)
  end_messages(queue, {message}, ending)
end

-- Removes what is left of a message whose record was evicted or deleted.
local function discard_remains(queue, number)
  end_message(queue, {number = number, id = ''}, ENDED_EXPIRED)
end

-- Returns a message's state. If an expiry has decided that, it first ends the message.
local function end_if_expired(queue, message)
  local state, has_just_expired = state_of(queue, message)
  if has_just_expired then
    end_message(queue, message, state == DEAD and ENDED_DEAD or ENDED_EXPIRED)
  end
  return state
end
