-- Reads one message.
--
-- KEYS   the queue's keys
-- ARGV   the message's id
-- Reply  0; or 1, its state; if that is DEAD, when it died, or 0 if no script has noticed yet; its number, record, body
-- @runs-while-migrating
-- @include include/envelope
-- @include include/replica
-- @include include/values
-- @include queue/include/held
-- @include queue/include/messages
-- @include queue/include/queue
-- @include queue/include/record
if is_replica() then
  return redis.error_reply(ON_A_REPLICA)
end

local now = server_time()
local queue = open_queue(KEYS, now)
local message = read_message_by_id(queue, ARGV[4])
local state = message and state_of(queue, message)
local held = (state == EXPIRED or state == DEAD) and read_held(queue, message)
if held then
  -- No script has ended the expired message yet, but its id has passed to the one that is held behind it.
  message, state = held, held.due + 0 <= queue.millis and READY or DELAYED
end
if not message or state == EXPIRED then
  return {OK, now, 0}
end
local body = redis.call('HGET', queue.bodies, message.number) or EMPTY_BODY
local reply = {OK, now, 1}
append(reply, state, state == DEAD and (tonumber(redis.call('ZSCORE', queue.dead, message.number)) or 0))
append(reply, message.number, format_message(message), body)
return reply
