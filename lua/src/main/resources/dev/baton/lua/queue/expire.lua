-- Discards some of the messages that have expired. Those that had failed become dead letters.
--
-- KEYS   the queue's keys
-- ARGV   for each caller: ''
-- Reply  for each caller: 1 if more may have expired, or 0
-- @include include/envelope
-- @include include/values
-- @include queue/include/endings
-- @include queue/include/expired
-- @include queue/include/messages
-- @include queue/include/queue
-- @include queue/include/record
local now = server_time()
local queue = open_queue(KEYS, now)
local numbers, may_be_more = find_expired(queue)

local discarded, died, checked_later, never_checked_again = {}, {}, {}, {}
for _, number in ipairs(numbers) do
  local message = read_message(queue, number)
  local state, has_just_expired
  if message and message.expires ~= NO_EXPIRY then
    state, has_just_expired = state_of(queue, message)
  end

  if has_just_expired then
    append(state == DEAD and died or discarded, message)
  elseif not state or state == DEAD then
    append(never_checked_again, number)
  elseif has_expired(message.expires, queue.millis) then
    -- It is in flight, and its consumer may still finish it.
    append(checked_later, redis.call('ZSCORE', queue.taken, number), number)
  else
    append(checked_later, message.expires, number)
  end
end

if numbers[1] then
  -- A script that starts with a removal may go on when memory is full. No message is listed under '', which keeps the
  -- removal valid when its list is empty.
  redis.call('ZREM', queue.expiring, '', unpack(never_checked_again))
  end_messages(queue, discarded, ENDED_EXPIRED)
  end_messages(queue, died, ENDED_DEAD)
  if checked_later[1] then
    redis.call('ZADD', queue.expiring, unpack(checked_later))
  end
  expire_if_empty(queue)
end

local reply = {OK, now}
for _ = FIRST_ARGUMENT, #ARGV do
  append(reply, may_be_more and 1 or 0)
end
return reply
