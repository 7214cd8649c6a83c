-- Adds messages.
--
-- KEYS   the queue's keys, the receipt
-- ARGV   the queue's capacity, the handle's declared limits; then each message's heading and body
-- Reply  the stored limits or ''; then for each message: its number, or one of send_answers.lua
-- @include include/envelope
-- @include include/receipt
-- @include queue/include/additions
-- @include queue/include/limits
-- @include queue/include/new_message
-- @include queue/include/queue
local FIRST_MESSAGE = 6
-- The receipt leaves them out.
local LIMITS_IN_REPLY = 3

local now = server_time()
local early = early_reply(read_receipt(), check_call(now), now)
if early then
  if early[1] == OK then
    table.insert(early, LIMITS_IN_REPLY, '')
  end
  return early
end

local queue, capacity = open_queue(KEYS, now), ARGV[4] + 0
local reply, count = {OK, now}, (#ARGV - FIRST_MESSAGE + 1) / 2

-- Comes before any other write, so that a full server refuses the send.
local function save_answers()
  save_receipt(reply)
  table.insert(reply, LIMITS_IN_REPLY, queue.limits_text)
  declare_limits(queue, ARGV[5])
end

if queue.due_count + queue.taken_count + count <= capacity and queue.expiring_count == 0
  and are_alike(ARGV, FIRST_MESSAGE) then
  for _ = 1, count do
    reply[#reply + 1] = next_number(queue)
  end
  save_answers()
  store_alike(queue, ARGV, FIRST_MESSAGE)
  return reply
end

local additions = new_additions(queue)
for i = FIRST_MESSAGE, #ARGV, 2 do
  reply[#reply + 1] = add_message(queue, additions, ARGV[i], ARGV[i + 1], capacity)
end
save_answers()
save_additions(queue, additions)
return reply
