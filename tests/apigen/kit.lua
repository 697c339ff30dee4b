-- What the tests of tools/apigen share. They run in the project's folder, and take the C compiler as
-- argument.
package.path = "tools/?.lua;" .. package.path

local kit = {}
local failures = 0

function kit.test(name, body)
    local ok, problem = xpcall(body, function(cause)
        return type(cause) == "table" and cause.message or debug.traceback(cause)
    end)
    print((ok and "ok      " or "FAILED  ") .. name .. (ok and "" or "\n" .. problem))
    failures = failures + (ok and 0 or 1)
end

function kit.finish()
    os.exit(failures == 0 and 0 or 1)
end

function kit.equal(found, expected)
    if found ~= expected then error(("expected <%s>, found <%s>"):format(expected, found), 2) end
end

function kit.contains(whole, part)
    if not whole:find(part, 1, true) then error(("expected <%s> in:\n%s"):format(part, whole), 2) end
end

-- The call must stop the generator with a message that holds `part`.
function kit.refuses(part, call, ...)
    local ok, cause = pcall(call, ...)
    assert(not ok, "expected a refusal with " .. part)
    kit.contains(assert(type(cause) == "table" and cause.message, cause), part)
end

function kit.read(path)
    local file = assert(io.open(path, "rb"))
    local content = file:read("*a")
    file:close()
    return content
end

function kit.write(path, content)
    local file = assert(io.open(path, "wb"))
    assert(file:write(content))
    file:close()
end

function kit.quote(word)
    return "'" .. word:gsub("'", "'\\''") .. "'"
end

-- Returns the exit status and all the output.
function kit.shell(command)
    local pipe = assert(io.popen("(" .. command .. ') 2>&1; echo "$?"'))
    local output, status = pipe:read("*a"):match("^(.-)(%d+)\n$")
    pipe:close()
    return tonumber(status), output
end

-- Calls `body` with an empty folder, which is removed afterwards.
function kit.in_scratch(body)
    local folder = select(2, kit.shell("mktemp -d")):match("^(/.+)\n$")
    local ok, cause = pcall(body, assert(folder))
    kit.shell("rm -r " .. kit.quote(folder))
    if not ok then error(cause, 0) end
end

return kit
