-- The ids that stay taken after their messages have been acknowledged. Such a message has the extra `unique_for`, which
-- says how long.
-- @include queue/include/kept
local UNIQUE_ENTRY = 'unique:'

local function keep_id_taken(queue, message)
  keep(queue, UNIQUE_ENTRY .. message.id, {}, queue.millis + message.extras.unique_for)
end

local function is_id_kept_taken(queue, id)
  return read_kept(queue, UNIQUE_ENTRY .. id) ~= nil
end
