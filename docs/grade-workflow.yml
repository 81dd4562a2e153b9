# Grades submissions/ in a private copy of the course. Save it as .github/workflows/grade.yml.
name: grade

on:
  push:
    paths: ["submissions/**", "solutions/**", "data/**"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  grade:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - name: Refuse a repository that is not private
        env:
          VISIBILITY: ${{ github.event.repository.visibility }}
        run: |
          if [ "$VISIBILITY" != private ]; then
            echo "::error::This repository holds solutions and grades. Make it private."
            exit 1
          fi
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Install
        run: python -m pip install --constraint constraints.txt --prefer-binary .
      - name: Grade
        env:
          REGLAB_SECRET: ${{ secrets.REGLAB_SECRET }}
        run: >-
          reglab grade submissions --out results --fail-under 0
          --junit results/junit.xml --summary "$GITHUB_STEP_SUMMARY"
      - name: Keep the results
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: results
          path: results
          include-hidden-files: false # results/.reglab holds the key.
          retention-days: 14
