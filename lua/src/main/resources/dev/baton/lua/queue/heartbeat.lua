-- Notes that a client has workers on a queue, or that it has none left.
--
-- KEYS   the directory of workers, which has "heard started concurrency process" by each client's id, in milliseconds
-- ARGV   the client; its workers' concurrency, or 0; how long to list it; how long ago it started; its process
-- Reply  nothing more
-- @include include/directory
-- @include include/envelope
local now = server_time()
local status = check_call(now)
if status ~= OK then
  return {status, now}
end

local workers = open_directory(KEYS, 1, now)
local client, concurrency, lifetime, age, process = ARGV[4], ARGV[5], ARGV[6] + 0, ARGV[7] + 0, ARGV[8]
local started = string.match(look_up(workers, client) or '', '^%d+ (%d+)') or workers.millis - age
-- A script that starts with a removal may go on when memory is full, which is when operators look for workers.
forget_names(workers, {client})
forget_ended(workers)
if concurrency ~= '0' then
  local text = string.format('%d %d %s ', workers.millis, started + 0, concurrency) .. process
  enter_text(workers, client, text, workers.millis + lifetime, true)
end
return {OK, now}
