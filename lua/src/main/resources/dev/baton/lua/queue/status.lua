-- Reads how a message stands whose result is kept. It first ends one that has expired.
--
-- KEYS   the queue's keys
-- ARGV   the message's id; the client if it wants a hint when the message ends, or else ''
-- Reply  one of:
--          'unknown'
--          'pending', when it expires or 0, its progress or ''
--          its ending, when that was, its progress or '', its error or '', and then its result if it has one
-- @include include/envelope
-- @include include/replica
-- @include queue/include/batches
-- @include queue/include/endings
-- @include queue/include/held
-- @include queue/include/messages
-- @include queue/include/queue
-- @include queue/include/record
-- @include queue/include/results
if is_replica() then
  return redis.error_reply(ON_A_REPLICA)
end

local now = server_time()
local queue, id, client = open_queue(KEYS, now), ARGV[4], ARGV[5]
if not queue.is_upgraded then
  return {OK, now, 'unknown'}
end

-- Returns the id's latest message that has not ended and whose result is kept, and when an expiry may change that.
local function find_pending()
  local message = read_message_by_id(queue, id)
  if message and has_expired(message.expires, queue.millis) and end_if_expired(queue, message) ~= IN_FLIGHT then
    expire_if_empty(queue)
    message = read_message_by_id(queue, id)
  end
  if not message then
    local number = string.match(id, '^~(%d+)$')
    local follow_up = number and read_follow_up(queue, number)
    return follow_up and extra(follow_up, 'result_for') and follow_up, 0
  end
  local state, held = state_of(queue, message), read_held(queue, message)
  local latest = held and extra(held, 'result_for') and held or message
  local expires = has_expired(message.expires, queue.millis) and 0 or message.expires + 0
  return state ~= DEAD and extra(latest, 'result_for') and latest, expires
end

local pending, expires = find_pending()
if pending then
  if client ~= '' then
    add_result_waiter(queue, id, client)
  end
  return {OK, now, 'pending', expires, extra(pending, 'progress') or ''}
end
return {OK, now, unpack(read_result(queue, id) or {'unknown'})}
