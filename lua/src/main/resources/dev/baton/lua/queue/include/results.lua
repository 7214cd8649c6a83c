-- The results of messages, and the clients that wait for them. Both are kept by the message's id.
--
-- A message whose result is to be kept has the extra `result_for`, which says how long. Its `progress` is
-- "<percent> <note>".
-- @include include/hint
-- @include include/values
-- @include queue/include/kept
-- @include queue/include/record

-- Its values are the ending, its time, the progress or '', the error or '', and then the result if there is one.
local RESULT_ENTRY = 'result:'
-- Its values are clients.
local WAITERS_ENTRY = 'waiters:'

-- A client that still waits lists itself again well within this time.
local WAITERS_MILLIS = 60e3
-- Further clients find out by their polls.
local MOST_WAITING_CLIENTS = 16

local function public_id(message)
  return message.id ~= '' and message.id or '~' .. message.number
end

local function read_result(queue, id)
  return read_kept(queue, RESULT_ENTRY .. id)
end

-- Has a client told when the message with an id ends.
local function add_result_waiter(queue, id, client)
  local clients, ends = read_kept(queue, WAITERS_ENTRY .. id)
  local is_listed = false
  clients = clients or {}
  for i = 1, #clients do
    is_listed = is_listed or clients[i] == client
  end
  if is_listed and ends > queue.millis + WAITERS_MILLIS / 2 then
    return
  elseif not is_listed then
    -- The earliest is the likeliest to have stopped waiting.
    table.insert(clients, 1, client)
    clients[MOST_WAITING_CLIENTS + 1] = nil
  end
  keep(queue, WAITERS_ENTRY .. id, clients, queue.millis + WAITERS_MILLIS)
end

-- Keeps how a message has ended, and tells those who wait. It may have been acknowledged with a `result`.
local function keep_result(queue, message, ending, ended_at, failure)
  local id = public_id(message)
  local values = {ending, ended_at, extra(message, 'progress') or '', failure, message.result}
  keep(queue, RESULT_ENTRY .. id, values, ended_at + message.extras.result_for)

  local clients = read_kept(queue, WAITERS_ENTRY .. id)
  if clients then
    forget_kept(queue, WAITERS_ENTRY .. id)
    for i = 1, #clients do
      send_hint(queue.records, clients[i], 'ended ' .. queue.records .. id)
    end
  end
end
