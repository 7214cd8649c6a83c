-- Pauses or resumes a group, or cancels some of its waiting messages.
--
-- KEYS   the queue's keys, the receipt
-- ARGV   the group; then 'pause', 'resume', or 'cancel' with the highest number to cancel and the position to go on
--        after. The first step of a cancellation gives 0 and '', and each later one what it was told
-- Reply  for 'cancel': how many it has cancelled, the highest number, and the position, or '' if it has finished
-- @include include/envelope
-- @include include/idle_clients
-- @include include/receipt
-- @include include/values
-- @include queue/include/endings
-- @include queue/include/groups
-- @include queue/include/queue
-- @include queue/include/record
local MOST_CANCELLED = 32

local now = server_time()
local early = early_reply(read_receipt(), check_call(now), now)
if early then
  return early
end

local queue, name, action = open_queue(KEYS, now), ARGV[4], ARGV[5]
name_upgraded_keys(queue)
local group, reply = read_group(queue, name), {OK, now}
if action == 'pause' then
  upgrade(queue)
  group.is_paused = true
  save_group(queue, group, queue.millis)
elseif action == 'resume' then
  if group.is_paused or group.resumes_at > queue.millis then
    -- A script that starts with a removal may go on when memory is full. Such a group has no place in line to lose.
    redis.call('ZREM', queue.turns, name)
    group.is_paused, group.resumes_at = false, 0
    save_group(queue, group, queue.millis)
    wake_polls(queue, math.min(group.waiting, MOST_WOKEN))
  end
else
  local highest = ARGV[6] == '0' and last_number(queue) or ARGV[6] + 0
  local positions, cancelled = positions_after(queue, name, ARGV[7], digits(MOST_CANCELLED)), {}
  -- This removes nothing, and lets the receipt be saved when memory is full.
  redis.call('ZREM', queue.due, '')
  for _, position in ipairs(positions) do
    local number = number_in(position)
    local message = number + 0 <= highest and read_message(queue, number)
    -- A batch's follow-up has an old number, though an earlier step of this cancellation may have sent it.
    message = message and (extra(message, 'arrival') or number) + 0 <= highest and message
    if message and has_expired(message.expires, queue.millis) then
      end_if_expired(queue, message)
    elseif message then
      append(cancelled, message)
    end
  end
  end_messages(queue, cancelled, ENDED_CANCELLED)
  expire_if_empty(queue)
  append(reply, #cancelled, highest, positions[MOST_CANCELLED] or '')
end
save_receipt(reply)
return reply
