-- The life of a batch of messages. It is open, then sealed, and finishes when no member is pending any more.
--
-- Its follow-up gets a number when the batch is opened, and is kept as a heading and a body. Finishing moves it to the
-- queue, which is why it is sent only once. It then has the extra `finished_batch`:
-- "<succeeded> <died> <expired> <cancelled> <name>", and `arrival`: the number that it would have been given then.
-- @include include/values
-- @include queue/include/batch_record
-- @include queue/include/kept
-- @include queue/include/new_message
-- @include queue/include/queue
-- @include queue/include/record
local FOLLOW_UP_ENTRY = 'follow-up:'

-- A day.
local FINISHED_BATCH_MILLIS = 864e5

-- Returns a follow-up that has not been sent, as a message that is sent now, or nil.
local function read_follow_up(queue, number)
  local values = read_kept(queue, FOLLOW_UP_ENTRY .. number)
  local message = values and parse_heading(queue, values[1])
  if message then
    message.number, message.body = number, values[2]
  end
  return message
end

local function open_batch(queue, name, heading, body, seal_by)
  local batch = new_batch(name, digits(next_number(queue)))
  upgrade(queue)
  save_last_number(queue)
  keep(queue, BATCH_ENTRY .. name, batch_values(batch), seal_by)
  keep(queue, FOLLOW_UP_ENTRY .. batch.follow_up, {heading, body}, seal_by)
end

-- Writes a batch that has changed, and finishes it if it is complete.
local function save_batch(queue, batch)
  if batch.state == BATCH_SEALED and batch.pending == 0 then
    local follow_up = read_follow_up(queue, batch.follow_up)
    batch.state = BATCH_FINISHED
    keep_until(queue, BATCH_ENTRY .. batch.name, queue.millis + FINISHED_BATCH_MILLIS)
    forget_kept(queue, FOLLOW_UP_ENTRY .. batch.follow_up)
    local counts = string.format('%d %d %d %d ', batch.succeeded, batch.died, batch.expired, batch.cancelled)
    set_extra(follow_up, 'finished_batch', counts .. batch.name)
    set_extra(follow_up, 'arrival', digits(next_number(queue)))
    store_messages(queue, {follow_up})
    queue.has_released_any = true
  end
  update_batch(queue, batch)
end

local function seal_batch(queue, batch)
  batch.state = BATCH_SEALED
  keep_until(queue, BATCH_ENTRY .. batch.name, UNTIL_REMOVED)
  keep_until(queue, FOLLOW_UP_ENTRY .. batch.follow_up, UNTIL_REMOVED)
  save_batch(queue, batch)
end

-- Returns its follow-up, if that had not been sent.
local function discard_batch(queue, batch)
  local follow_up = read_follow_up(queue, batch.follow_up)
  forget_kept(queue, BATCH_ENTRY .. batch.name)
  forget_kept(queue, FOLLOW_UP_ENTRY .. batch.follow_up)
  return follow_up
end

-- Counts a member's ending. One that another member has replaced is not counted at all.
local function leave_batch(queue, message, ending)
  local batch = batch_of(queue, message)
  if batch then
    batch.pending = batch.pending - 1
    if not message.replacement or extra(message.replacement, 'follow_up') ~= batch.follow_up then
      batch[ending] = batch[ending] + 1
    end
    save_batch(queue, batch)
  end
end
