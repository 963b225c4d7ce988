" Vim syntax file for scenarios of Native Memory Tracking (.scn)
if exists('b:current_syntax')
  finish
endif

syntax case ignore
syntax iskeyword @,48-57,_,-

" Only a line's first word is a verb: elsewhere the same word is a name.
syntax match scnLineStart /^\s*[^ \t#=]\+/ contains=scnVerb,scnCheck,scnRepeat,scnDirective
syntax keyword scnVerb contained reserve commit uncommit release retag split thread-start thread-end
syntax keyword scnVerb contained touch os-reserve os-commit os-uncommit os-release arena-adjust
syntax keyword scnVerb contained file file-alloc file-free
syntax keyword scnVerb contained malloc realloc free zero-fill limit fail-alloc write start-tracking
syntax keyword scnVerb contained arena arena-alloc arena-mark arena-rollback arena-destroy pool-clean
syntax keyword scnVerb contained classes metaspace readonly baseline report pp explain
syntax keyword scnVerb contained java jcmd work exit
syntax keyword scnCheck contained expect expect-bytes expect-damage validate
syntax keyword scnCheck contained expect-line expect-no-line expect-region fail-records
syntax keyword scnRepeat contained repeat together end
syntax keyword scnDirective contained level profiles skip xfail xfail-debug site tag
syntax keyword scnDirective contained hotspot-only thread-per-step raw-counts fail-every-record record-limit embed

syntax match scnKey /\s\@1<=\a[[:alpha:]-]*\ze\s*==\@!/
syntax match scnNumber /[[:alnum:]_.]\@1<!\%(0x\x\+\|\d\+\)[KMGT]\=B\=\w\@!/
syntax match scnTag /\C\<mt\u\w*/
syntax match scnProfile /[ \t.]\@1<=jdk\d\+\>/
syntax match scnFigure /\.\%(mmap\|malloc\|arena\)\.\w\+/
syntax match scnComparison /[=!<>]=\|[<>]/
syntax region scnString start=/"/ end=/"/ oneline
syntax match scnComment /#.*/ contains=@Spell

highlight default link scnVerb Statement
highlight default link scnCheck Special
highlight default link scnRepeat Repeat
highlight default link scnDirective PreProc
highlight default link scnKey Identifier
highlight default link scnNumber Number
highlight default link scnTag Type
highlight default link scnProfile Constant
highlight default link scnFigure Type
highlight default link scnComparison Operator
highlight default link scnString String
highlight default link scnComment Comment

let b:current_syntax = 'scn'
