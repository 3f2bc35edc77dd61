- name: Keep the review page
  if: ${{ failure() }}
  uses: actions/upload-artifact@v4
  with:
    name: inkproof-review
    path: %PATH%
    include-hidden-files: true
    if-no-files-found: ignore
