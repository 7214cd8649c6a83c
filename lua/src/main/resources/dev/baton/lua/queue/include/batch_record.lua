-- A batch of messages, as it is kept: its state, its follow-up's number, and its counts of members.
--
-- A member has the extra `batch`, with the name, and `follow_up`, with that number. The number tells this batch from
-- earlier ones of the same name, whose members may still be in the queue.
-- @include queue/include/kept
-- @include queue/include/record
local BATCH_ENTRY = 'batch:'

local BATCH_OPEN = 0
local BATCH_SEALED = 1
local BATCH_FINISHED = 2

-- The counts but `pending` are named as the endings are.
local function new_batch(name, follow_up)
  return {
    name = name, state = BATCH_OPEN, follow_up = follow_up,
    pending = 0, succeeded = 0, died = 0, expired = 0, cancelled = 0,
  }
end

local function batch_values(batch)
  return {batch.state, batch.follow_up, batch.pending, batch.succeeded, batch.died, batch.expired, batch.cancelled}
end

-- Returns nil if there is none.
local function read_batch(queue, name)
  local values = read_kept(queue, BATCH_ENTRY .. name)
  if not values then
    return nil
  end
  local batch = new_batch(name)
  batch.state, batch.follow_up, batch.pending, batch.succeeded, batch.died, batch.expired, batch.cancelled =
    unpack(values)
  return batch
end

local function update_batch(queue, batch)
  update_kept(queue, BATCH_ENTRY .. batch.name, batch_values(batch))
end

-- Returns the batch that counts a message, unless it has finished or is gone.
local function batch_of(queue, message)
  local batch = read_batch(queue, message.extras.batch)
  return batch and batch.follow_up == message.extras.follow_up and batch.state ~= BATCH_FINISHED and batch
end

-- Makes a new message a member of the open batch that it names.
-- @seldom
local function join_batch(queue, message)
  local batch = read_batch(queue, message.extras.batch)
  batch.pending, message.extras.follow_up = batch.pending + 1, batch.follow_up
  update_batch(queue, batch)
end

-- Counts a member that had died as pending again. If it is too late for that, it is a member no more.
-- @seldom
local function rejoin_batch(queue, message)
  local batch = batch_of(queue, message)
  if batch then
    -- A script that starts with a removal may go on when memory is full.
    trim_kept(queue, TRIMMED_BY_A_WRITE)
    batch.died, batch.pending = batch.died - 1, batch.pending + 1
    update_batch(queue, batch)
  else
    set_extra(message, 'batch', nil)
    set_extra(message, 'follow_up', nil)
  end
end
